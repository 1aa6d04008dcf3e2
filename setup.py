from setuptools import setup

setup()  # scrapyd-deploy builds its egg through this file; pyproject.toml has the details
