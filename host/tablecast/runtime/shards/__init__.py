"""What a host does beside its usual work when there are several. docs/shards.md tells the whole story."""
