models:
  - name: focus_cost
    description: >-
      One row per charge, as FOCUS 1.0, with the attribution in `x_` columns. Loading an export of it gives the same
      totals.
    config:
      meta: {published: false}
    columns:
      - {name: BilledCost, data_type: decimal, description: '{{ doc("cost_net") }}'}
      - {name: BillingAccountId, data_type: text, description: '{{ doc("payer_account_id") }}'}
      - {name: BillingAccountName, data_type: text, description: "Always null."}
      - {name: BillingCurrency, data_type: text, description: "The currency of the costs whose names do not end in InUsd."}
      - {name: BillingPeriodStart, data_type: timestamp, description: "The start of the invoice month."}
      - {name: BillingPeriodEnd, data_type: timestamp, description: "The start of the month after it."}
      - {name: ChargeCategory, data_type: text, description: "`Usage`, `Purchase`, `Tax`, `Credit` or `Adjustment`."}
      - {name: ChargeClass, data_type: text, description: "`Correction` for an adjustment to an earlier month, else null."}
      - {name: ChargeDescription, data_type: text, description: "The sku, else the service."}
      - {name: ChargeFrequency, data_type: text, description: "`Usage-Based`, `Recurring` for a commitment's periodic fee, else `One-Time`."}
      - {name: ChargePeriodStart, data_type: timestamp, description: '{{ doc("usage_start") }}'}
      - {name: ChargePeriodEnd, data_type: timestamp, description: "The end of the usage, or of its day where the vendor gives none."}
      - {name: CommitmentDiscountId, data_type: text, description: '{{ doc("commitment_id") }}'}
      - {name: CommitmentDiscountStatus, data_type: text, description: "`Used` or `Unused`."}
      - {name: ConsumedQuantity, data_type: decimal, description: "The quantity of a usage charge, where the vendor gives one."}
      - {name: ConsumedUnit, data_type: text, description: '{{ doc("usage_unit") }}'}
      - {name: ContractedCost, data_type: decimal, description: "The vendor's line cost before credits; the list cost for usage that a commitment covers."}
      - {name: EffectiveCost, data_type: decimal, description: '{{ doc("cost_amortized") }}'}
      - {name: InvoiceIssuerName, data_type: text, description: "The same as ProviderName."}
      - {name: ListCost, data_type: decimal, description: "The cost at public prices. FOCUS allows no null, so ContractedCost stands in where the vendor gives none."}
      - {name: PricingCategory, data_type: text, description: "`Standard`, `Dynamic`, `Committed` or `Other`."}
      - {name: PricingQuantity, data_type: decimal, description: "The quantity, where the vendor gives one; null for tax."}
      - {name: PricingUnit, data_type: text, description: '{{ doc("usage_unit") }}'}
      - {name: ProviderName, data_type: text, description: "`AWS`, `Microsoft`, `Google Cloud`, `Alibaba Cloud`, or any other vendor in lower case."}
      - {name: PublisherName, data_type: text, description: "The same as ProviderName."}
      - {name: RegionId, data_type: text, description: '{{ doc("region") }}'}
      - {name: RegionName, data_type: text, description: "The same as RegionId."}
      - {name: ResourceId, data_type: text, description: '{{ doc("resource_id") }}'}
      - {name: ServiceCategory, data_type: text, description: '{{ doc("service_category") }}'}
      - {name: ServiceName, data_type: text, description: '{{ doc("service") }}'}
      - {name: SkuId, data_type: text, description: '{{ doc("sku") }}'}
      - {name: SubAccountId, data_type: text, description: '{{ doc("account_id") }}'}
      - {name: Tags, data_type: text, description: "The user's tags as a JSON object; null if there are none."}
      - {name: x_Env, data_type: text, description: '{{ doc("env") }}'}
      - {name: x_App, data_type: text, description: '{{ doc("app") }}'}
      - {name: x_AttributedService, data_type: text, description: '{{ doc("attributed_service") }}'}
      - {name: x_OrgUnitId, data_type: text, description: '{{ doc("org_unit_id") }}'}
      - {name: x_Owner, data_type: text, description: '{{ doc("owner") }}'}
      - {name: x_AccountType, data_type: text, description: '{{ doc("account_type") }}'}
      - {name: x_MatchedRuleId, data_type: text, description: '{{ doc("matched_rule_id") }}'}
      - {name: x_EnvSource, data_type: text, description: '{{ doc("env_source") }}'}
      - {name: x_AppSource, data_type: text, description: '{{ doc("app_source") }}'}
      - {name: x_UcmService, data_type: text, description: '{{ doc("ucm_service") }}'}
      - {name: x_Vendor, data_type: text, description: '{{ doc("vendor") }}'}
      - {name: x_UsageDate, data_type: date, description: "The usage day. Filter on it to read only those partitions."}
      - {name: x_UnblendedCost, data_type: decimal, description: '{{ doc("cost_unblended") }}'}
      - {name: x_CreditAmount, data_type: decimal, description: '{{ doc("credits") }}'}
      - {name: x_ListCostSource, data_type: text, description: "`vendor`, or `estimate` where ListCost is a stand-in."}
      - {name: x_BilledCostInUsd, data_type: decimal, description: '{{ doc("cost_usd") }}'}
      - {name: x_EffectiveCostInUsd, data_type: decimal, description: '{{ doc("cost_amortized_usd") }}'}
      - {name: x_ListCostInUsd, data_type: decimal, description: '{{ doc("cost_list_usd") }}'}
