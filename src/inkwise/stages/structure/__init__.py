"""The second level: it sees drafted lines and pieces of drawing as wholes, and has the last word on them."""
