"""Class lists: reading one, making its accounts, and the cards that log those pupils in.

`files` turns a file into rows, `columns` finds the names in them, `plan` decides what each name
leads to, and `cards` makes the accounts and checks their codes.
"""
