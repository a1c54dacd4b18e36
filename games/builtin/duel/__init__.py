"""The card duel, under its classic and its clash rules."""
