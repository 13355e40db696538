"""The released home of `Order`."""

from sc2harness.orders import Order

__all__ = ["Order"]
