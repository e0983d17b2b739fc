# Known failures and unsupported checks. Give any entry a `reason`: `--update-baseline` rewrites
# the file and keeps each reason, but no comment.
format: 1
claims:
  weighted: {}
checks:
  random meetings of holders are counted as the reference counts them:
    status: fail
    reason: Large holdings overflow
    cases:
      population: "3f0507ec34d15e60"
      failed: eNq7pGMk8H+KqwfLmj19Sq1iUzSkVEU0nVyEFlgyO+7hUF2YKWiX0PDkro2w7Eb/w61H+AXZ+Jo4eZgEAm0L3BOdWQC3xhQq
      kinds:
        - WGT-1 count total
  splitting a holding in two changes nothing:
    status: fail
    cases:
      population: "4c9362fd1ce25dfb"
      failed: eNq7wFABAALrAUk=
      kinds:
        - WGT-1 count total
