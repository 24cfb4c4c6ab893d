"""The direct parser of semantic graphs: a guide tree, a pruner, a labeler and a search."""
