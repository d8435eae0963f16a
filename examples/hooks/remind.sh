#!/bin/sh
echo "Check the refund policy before you promise a customer any money."
