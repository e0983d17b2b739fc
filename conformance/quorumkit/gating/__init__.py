"""What a CI gate does with stored reports: baselines, shards and differences."""
