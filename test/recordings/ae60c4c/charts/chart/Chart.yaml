apiVersion: v2
name: app
version: 1.0.0
