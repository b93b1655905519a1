.ci/apt open-adventure libxml2-utils
