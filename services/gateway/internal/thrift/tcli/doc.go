// Package tcli holds the messages of Databricks' Thrift protocol, generated from tcli.thrift.
package tcli
