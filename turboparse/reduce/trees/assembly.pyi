from turboparse.reduce.trees.skeleton import Skeleton

def assemble(
    skeleton: Skeleton, tags: list[str], top: str | None
) -> tuple[list[str], list[int], list[str] | None]: ...
