"""The answerers of jobs that the best few passages can't do: one file for each."""
