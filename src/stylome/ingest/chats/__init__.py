"""Exports of chats and social platforms: one reader, and a small description of each format."""
