"""Sentences, constituent trees and graphs."""
