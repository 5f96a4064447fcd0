export const EXAMPLE_PLAN = `title: Write the release notes
steps:
  # A step owns what it changes, and has a check.
  - id: notes
    why: People ask what has changed
    owns: [NOTES.md]
    actions:
      - echo "# Release notes" >> NOTES.md
    check: grep -q "Release notes" NOTES.md

  # It starts once the steps that it needs are done.
  - id: count
    needs: [notes]
    actions:
      - wc -l NOTES.md
`;
