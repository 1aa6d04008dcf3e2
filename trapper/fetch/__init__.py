"""The one way to the network, over Scrapy's downloader."""
