"""A student's files, gathered as text. Nothing here parses, compiles or imports them."""
