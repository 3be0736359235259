"""The page on which a problem is answered, in practice and in sets alike."""
