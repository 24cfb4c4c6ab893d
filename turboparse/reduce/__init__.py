"""Trees and graphs to dependency trees, and back.

    encoding = schemes.choose(items, format)         # picks or learns head rules or cues
    sentences = list(encoding.encode_all(items))
    encoding = schemes.common_encoding(sentences)    # a model's; refuses mixed files
    encoding = schemes.from_comment(**encoding.to_json())
    item = encoding.decode(sentence)

A parser writes `# encoding = {encoding.comment}` on its output, and predicts what the arcs cannot carry.
For trees that is one chain for each node of `encoding.skeleton(sentence)`: learn `encoding.gold_chains` and
write with `Skeleton.with_chains` (trees/skeleton.pxd has the same without the GIL). For graphs it is a few
tags for each word: learn `encoding.word_tags` and write with `encoding.with_word_tags`.
"""
