"""A static site for browsing a store. `build.write_site` writes it."""
