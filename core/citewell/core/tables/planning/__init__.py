"""From a question to a typed query: by matching its words, or by the choices of a chat model."""
