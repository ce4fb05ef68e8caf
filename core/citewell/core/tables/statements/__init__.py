"""Tables such as a company's accounts, whose cells are named by a row's label and a header."""
