"""The Ember Foundry."""
