#!/bin/bash
# The package manager of PHP has the same name.
composer install -n
composer dump-autoload
