"""Measures whether deliveries help: `effects` from the delivery log, `trials` by experiment."""
