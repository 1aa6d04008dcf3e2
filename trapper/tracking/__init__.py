"""The rules of tracking that need no network: sources, versions, and the user's rulings."""
