"""What a scenario's author uses: creating, copying, checking and testing."""
