"""The stages of `lint()` that run rules. They return violations; `resolve` decides what is reported."""
