"""Finding what decisions retired. Imported only when the repository has such decisions."""
