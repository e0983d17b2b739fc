"""Traces the failures of a run to the bugs behind them."""
