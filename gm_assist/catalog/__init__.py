"""Finds scenario files, reads them and says what is wrong with them."""
