"""What every job needs round its rows: a spool, a dispatcher, progress and a summary."""
