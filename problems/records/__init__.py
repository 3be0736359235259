"""Problems as JSON records, for the library, the commands and the API."""
