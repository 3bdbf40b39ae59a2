apiVersion: stand-in.example.com/v1
kind: Certificate
metadata: { name: spin-webhook }
