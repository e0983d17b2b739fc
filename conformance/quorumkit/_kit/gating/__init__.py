"""What CI does with stored reports: baselines, shards, differences and certificates."""
