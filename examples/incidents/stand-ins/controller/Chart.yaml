apiVersion: v2
name: controller
description: A stand-in for cert-manager and for the Kata operator
version: 0.1.0
