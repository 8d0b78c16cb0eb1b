"""Tells people what a run found, once: news.py chooses, message.py words, channels.py sends, outbox.py retries."""
