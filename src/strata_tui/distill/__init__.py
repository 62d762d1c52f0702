"""Claude as the Draft's author: what is sent, and what is kept of the answer."""
