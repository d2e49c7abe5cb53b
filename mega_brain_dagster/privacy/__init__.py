"""The layer audits: is anything private where others can see it?"""
