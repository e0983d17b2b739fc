"""The open-ended search. Only this package and `quorumkit.strategies` import Hypothesis."""
