"""Creating and finding rooms, and the codes, links and limits that go with them."""
