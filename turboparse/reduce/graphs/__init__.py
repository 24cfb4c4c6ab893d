"""Graphs as dependency trees (Agić, Koller and Oepen 2015), and graphs from dependency trees."""
