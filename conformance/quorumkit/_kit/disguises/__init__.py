"""Reruns a profile's good scenarios in forms that a correct engine takes just as well.

Fixtures and walks use short, unrelated names and small numbers. The typed steps say what each field
holds, so one mechanism can give any profile's scenarios the names, text, sizes and times on which
real code goes wrong. The reference says what is right for each, and `classify` drops any that is
not specified.
"""
