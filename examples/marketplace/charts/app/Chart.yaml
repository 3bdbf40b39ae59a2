apiVersion: v2
name: app
description: A stand-in for an app of the catalogue
version: 1.0.0
