# Who may see what: L1 is public, L2 the team's, L3 private.
# Patterns are written as in .gitignore, relative to the inbox, and ignore case. Yours are added to these.
version: 1
default: L2
public: [/public/]
team: []
private: [/private/]
