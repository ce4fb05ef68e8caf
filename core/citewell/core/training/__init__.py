"""Teaching the query encoder and the generator from questions and answers alone."""
