"""The steps between a page's tree and its passage: blocks, the choice among them, and output."""
