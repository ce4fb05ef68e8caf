"""From a question to a typed query: by matching its words, or by the choices of a chat model.

Both start with linking.py, which ties the question's words to the table's columns and values.
matching.py then has planner.py make the query by rule, and choosing.py has the model write it.
These words are used throughout:

said       The question, split into words. A "place" is an index into it.
cue        Words that name an operation, such as "how many".
taken      The places that are linked to a column or a value.
explained  The other places that the query makes use of.
unmatched  The places that are neither, and whose words could change the answer.
"""
