#!/usr/bin/env bash
# blocks.sh LANGUAGE PAGE
# Prints the page's code blocks of that language, one after another.
sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$2"
