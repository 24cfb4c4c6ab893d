"""Constituent trees as head-ordered dependency trees (Fernández-González and Martins 2015)."""
